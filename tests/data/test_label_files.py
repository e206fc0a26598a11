"""Labels as other programs save them, and matching their rows to ours."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import scatter

import stepdbscan as sd

DATA = "id,name,x,y\n11,A,0.1234,0\n17,B,9.5,9\n13,C,0,1.0621\n14,D,5,5\n12,E,5,6\n19,F,-7,2\n"
ELKI = {
    "cluster_0.txt": "# Cluster: Cluster 0\n# Cluster name: Cluster\nID=3 0.0 1.0621 C\nID=1 0.1234 0.0 A\n",
    "cluster_1.txt": "# Cluster: Cluster 1\n# Cluster name: Cluster\nID=4 5.0 5.0 D\nID=5 5.0 6.0 E\n",
    "noise.txt": "# Cluster: Noise\n# Cluster noise flag: true\nID=6 -7.0 2.0 F\nID=2 9.5 9.0 B\n",
}  # fmt: skip
SAVED = {
    "R write": "1 0 1 2 2\n0\n",
    "R write.table": '"x"\n"1" 1\n"2" 0\n"3" 1\n"4" 2\n"5" 2\n"6" 0\n',
    "R write.table, bare": "1 1\n2 0\n3 1\n4 2\n5 2\n6 0\n",
    "R write.csv": '"","x"\n"1",1\n"2",0\n"3",1\n"4",2\n"5",2\n"6",0\n',
    "R write.csv, no row names": '"x"\n1\n0\n1\n2\n2\n0\n',
    "R write.csv2, sorted": '"";"x"\n"2";0\n"6";0\n"1";1\n"3";1\n"4";2\n"5";2\n',
    "R print": "[1] 1 0 1 2\n[5] 2 0\n",
    "R print, padded": " [1] 1 0 1 2\n [5] 2 0\n",
    "R print, a factor": "[1] 1 0 1 2 2 0\nLevels: 0 1 2\n",
    "R print, named": "A B C D\n1 0 1 2\nE F\n2 0\n",
    "R print, a frame": "  name cluster\n2 B 0\n6 F 0\n1 A 1\n3 C 1\n4 D 2\n5 E 2\n",
    "R print, a matrix": "     [,1]\n[1,] 1\n[2,] 0\n[3,] 1\n[4,] 2\n[5,] 2\n[6,] 0\n",
    "psql": " id | cid\n----+-----\n 11 | 0\n 12 | 1\n 13 | 0\n 14 | 1\n 17 |\n 19 |\n(6 rows)\n\n",
    "psql, one column": " cid\n-----\n   0\n    \n   0\n   1\n   1\n    \n(6 rows)\n\n",
    "psql, unaligned": "name|st_clusterdbscan\nB|\nF|\nA|0\nC|0\nD|1\nE|1\n(6 rows)\n",
    "COPY": "17\t\\N\n19\t\\N\n11\t0\n13\t0\n14\t1\n12\t1\n",
    "PostGIS text": "st_astext,cid\nPOINT(9.5 9),\nPOINT(-7 2),\nPOINT(0.1234 0),0\n"
    "POINT(0 1.0621),0\nPOINT(5 5),1\nPOINT(5 6),1\n",
    "QGIS": "fid,name,CLUSTER_ID,CLUSTER_SIZE\n1,B,,\n2,F,NULL,\n3,A,1,2\n4,C,1,2\n5,D,2,2\n6,E,2,2",
    "ELKI": "".join(ELKI.values()),
    "ELKI vector": "0 2 0 1 1 2 DBSCAN Clustering\n",
    "Weka": "@relation r\n@attribute Instance_number numeric\n@attribute Cluster {cluster0,cluster1}\n"
    "@data\n0,cluster0\n1,?\n2,cluster0\n3,cluster1\n4,cluster1\n5,?\n",
    "pandas print": "0    0\n1   -1\n2    0\n3    1\n4    1\n5   -1\ndtype: int64\n",
    "pandas gaps": 'label\n0.0\n""\n0.0\n1.0\n1.0\n""\n',
    "numpy repr": "array([ 0, -1,  0,  1,  1, -1], dtype=int32)",
    "words": "Cluster 1\nNoise\nCluster 1\nCluster 2\nCluster 2\nNoise\n",
    "names, no header": "F,noise\nB,noise\nA,red\nC,red\nD,blue\nE,blue\n",
    "IDs under another name": "shop,group\n17,-1\n19,-1\n11,0\n13,0\n14,1\n12,1\n",
    "rounded": "X,Y,db\n9.5,9,-1\n-7,2,-1\n0.12,0,0\n0,1.06,0\n5,5,1\n5,6,1\n",
    "coordinates, no header": "9.5 9 -1\n-7 2 -1\n0.123 0 0\n0 1.062 0\n5 5 1\n5 6 1\n",
    "renumbered IDs": "id,x,y,label\n11,9.5,9,-1\n12,-7,2,-1\n13,0.1,0,0\n14,0,1.1,0\n17,5,5,1\n19,5,6,1",
}  # fmt: skip


def check(text, **options):
    Path("data.csv").write_text(DATA)
    Path("theirs").write_text(text)
    return sd.load("data.csv", eps=1.5, min_samples=2).check("theirs", **options)


@pytest.mark.parametrize("kind", SAVED)
def test_right_labels_are_the_same_however_they_are_saved(kind):
    assert check(SAVED[kind]).verdict == "same"


def test_elkis_folder():
    Path("out").mkdir()
    for name, text in ELKI.items():
        Path("out", name).write_text(text)
    Path("data.csv").write_text(DATA)
    assert sd.load("data.csv", eps=1.5, min_samples=2).check("out").verdict == "same"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,label\nA,0\nB,-1\nC,0\nD,1\nE,1\nZ,-1\n", "cannot be matched to the data by name"),
        ("id,label\n1,0\n2,-1\n3,0\n4,1\n5,1\n6,-1\n", "cannot be matched to the data by id"),
        ("x,y,label\n1,1,0\n2,2,-1\n3,3,0\n4,4,1\n5,5,1\n6,6,-1\n", "by x, y"),
        ("a,b\n0,0\n-1,0\n0,1\n1,1\n1,2\n-1,2\n", "label_column, from: a, b"),
        ("label,cluster\n0,0\n-1,0\n0,1\n1,1\n1,2\n-1,2\n", "label_column"),
        ("0\n-1\n0\n1\n1\nNA\n", "Row 5 has no label"),
        ('{"labels": [0, -1, 0, 1, 1, -1]}', "JSON"),
    ],
)
def test_what_cannot_be_told_is_refused(text, message):
    with pytest.raises(sd.InputError, match=message):
        check(text)


def test_the_label_column_can_be_named():
    text = "a,b\n0,0\n-1,0\n0,1\n1,1\n1,2\n-1,2\n"
    assert [check(text, label_column=name).verdict for name in "ab"] == ["same", "wrong"]


@given(st.integers(0, 999), st.sampled_from(["%.1f", "%.2f", "%.3f", "%.3g", "%.7g", "%.18e"]))
def test_shuffled_and_rounded_rows_are_matched_or_refused(seed, style):
    frame = pd.DataFrame((scatter(300, seed) * 9).round(4), columns=["a", "b"])
    run = sd.trace(frame, 0.5)
    shuffled = frame.assign(label=run.labels).sample(frac=1, random_state=seed)
    shuffled.to_csv("theirs", index=False, float_format=style)
    try:
        found = run.check("theirs")
        assert (found.verdict, found.matched_by) == ("same", "coordinates")
    except sd.InputError as error:
        assert "rounded too far" in str(error)
        assert style in ("%.1f", "%.2f", "%.3g")


@pytest.mark.parametrize("index", [np.arange(200)[::-1], [f"p{i}" for i in range(200)]])
def test_a_series_is_matched_by_its_index(index):
    frame = pd.DataFrame(scatter(200), index)
    run = sd.trace(frame, 0.07)
    labels = pd.Series(run.labels, index)
    for theirs in labels, labels.sample(frac=1, random_state=0), labels.sort_index(), run.labels:
        assert run.check(theirs).verdict == "same"
    assert run.check(pd.Series(run.labels)).verdict == "same"


def test_a_first_label_is_never_dropped_in_silence(cli, caplog):
    labels = sd.load("two-blobs").labels.tolist()
    np.savetxt("theirs.txt", [0, *labels], "%d")
    assert "same" in cli("check", "two-blobs", "theirs.txt").out and "as a header" in caplog.text
    for rows in [0] * 5 + labels, list(enumerate([0] * 5 + labels)):
        np.savetxt("theirs.txt", rows, "%d", ",")
        said = cli("check", "two-blobs", "theirs.txt", status=2).err
        assert f"There are {len(labels) + 5} labels" in said
