"""A part of the published Balkans statements, for tests in which their number proves nothing."""

import pandas as pd


def some_sets(shared_data, folder):
    """Three sets of each size up to 17, and every statement that a spreadsheet might rewrite, with a rival."""
    rows = pd.read_csv(shared_data("balkans/scored.csv"), keep_default_na=False)
    sizes = rows.groupby("set").size()
    whole = rows["set"].isin(sizes[sizes <= 17].groupby(sizes).head(3).index)
    odd = rows["item"].str.contains(r"[^ -~]|^[^A-Za-z]")
    rivals = rows["set"].isin(rows["set"][odd]) & (rows.groupby("set").cumcount() < 2)
    rows[whole | odd | rivals].to_csv(folder / "balkans.csv", index=False)
    return folder / "balkans.csv"
