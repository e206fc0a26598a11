"""A data frame, which gets a column for the labels."""


def neighbours(places, row, eps):
    gaps = ((places - places[row]) ** 2).sum(axis=1) ** 0.5
    return list((gaps <= eps).nonzero()[0])


def dbscan(df, eps, min_samples):
    places = df.to_numpy()
    df = df.copy()
    df["cluster"] = 0
    count = 0
    for row in df.index:
        if df.at[row, "cluster"] != 0:
            continue
        if len(neighbours(places, row, eps)) < min_samples:
            df.loc[row, "cluster"] = -1  # labels
            continue
        count += 1
        todo = {row}
        while todo:
            other = todo.pop()
            if df.at[other, "cluster"] <= 0:
                df.loc[other, "cluster"] = count  # labels
                if len(near := neighbours(places, other, eps)) >= min_samples:
                    todo.update(near)
    return df
