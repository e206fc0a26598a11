"""Makes a slide play a clip as it opens, which python-pptx has no call for."""

import io
from pathlib import Path
from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn

from stepdbscan.export.deck.master import place
from stepdbscan.render.geometry import Rect

OFF_STAGE = Rect(-120, 0, -24, 96)
"""Where a sound's icon goes, beside the slide."""
AT_ONCE = '<p:stCondLst><p:cond delay="0"/></p:stCondLst>'


def add_video(slide: Any, clip: Path, picture: Any) -> None:
    """Play the clip in the place of a picture, which is also its poster."""
    box = picture.left, picture.top, picture.width, picture.height
    shape = slide.shapes.add_movie(str(clip), *box, io.BytesIO(picture.image.blob), "video/mp4")
    shape.name = "Motion"
    shape.element.nvPicPr.cNvPr.set("descr", picture.element.nvPicPr.cNvPr.get("descr"))
    _start(slide, shape, "video")


def add_sound(slide: Any, clip: Path) -> None:
    """python-pptx adds only movies, and a sound differs from one in two names."""
    shape = slide.shapes.add_movie(str(clip), 0, 0, 1, 1, mime_type="audio/mp4")
    shape.name = "Voice"
    place(shape, OFF_STAGE)
    link = shape.element.find(f".//{qn('a:videoFile')}")
    media = slide.part.rels.pop(link.get(qn("r:link"))).target_part
    link.tag = qn("a:audioFile")
    link.set(qn("r:link"), slide.part.relate_to(media, RELATIONSHIP_TYPE.AUDIO))
    _start(slide, shape, "audio")


def _start(slide: Any, shape: Any, kind: str) -> None:
    # With this link, a click on the clip would pause it and not turn the slide.
    facts = shape.element.nvPicPr.cNvPr
    facts.remove(facts.find(qn("a:hlinkClick")))
    timing = parse_xml(_timing(shape.shape_id, kind))
    slide.element.replace(slide.element.find(qn("p:timing")), timing)


def _timing(shape_id: int, kind: str) -> str:
    """The tree that PowerPoint writes for "Start: Automatically".

    A slide's main sequence holds a group for each click. Ours has one, which also begins when the
    sequence does. Its command takes a millisecond, so no click is spent on finishing it.
    `fill="hold"` on the media keeps the last frame, where "remove" would rewind.
    """
    target = f'<p:tgtEl><p:spTgt spid="{shape_id}"/></p:tgtEl>'
    play = (
        '<p:cmd type="call" cmd="playFrom(0.0)">'
        f'<p:cBhvr><p:cTn id="6" dur="1" fill="hold"/>{target}</p:cBhvr></p:cmd>'
    )
    preset = 'presetID="1" presetClass="mediacall" presetSubtype="0" nodeType="afterEffect"'
    effect = _group(f'id="5" {preset} fill="hold"', AT_ONCE, play)
    opening = (
        '<p:stCondLst><p:cond delay="indefinite"/>'
        '<p:cond evt="onBegin" delay="0"><p:tn val="2"/></p:cond></p:stCondLst>'
    )
    click = _group('id="3" fill="hold"', opening, _group('id="4" fill="hold"', AT_ONCE, effect))
    sequence = (
        '<p:seq concurrent="1" nextAc="seek"><p:cTn id="2" dur="indefinite" nodeType="mainSeq">'
        f"<p:childTnLst>{click}</p:childTnLst></p:cTn>"
        f"<p:prevCondLst>{_on('onPrev')}</p:prevCondLst>"
        f"<p:nextCondLst>{_on('onNext')}</p:nextCondLst></p:seq>"
    )
    media = (
        f'<p:{kind}><p:cMediaNode vol="80000"><p:cTn id="7" fill="hold" display="0">'
        '<p:stCondLst><p:cond delay="indefinite"/></p:stCondLst></p:cTn>'
        f"{target}</p:cMediaNode></p:{kind}>"
    )
    root = _group('id="1" dur="indefinite" restart="never" nodeType="tmRoot"', "", sequence + media)
    return f"<p:timing {nsdecls('p')}><p:tnLst>{root}</p:tnLst></p:timing>"


def _group(attributes: str, start: str, children: str) -> str:
    inside = f"{start}<p:childTnLst>{children}</p:childTnLst>"
    return f"<p:par><p:cTn {attributes}>{inside}</p:cTn></p:par>"


def _on(event: str) -> str:
    return f'<p:cond evt="{event}" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond>'
