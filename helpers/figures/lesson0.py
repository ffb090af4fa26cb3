"""The checks of *Start here* that can run once the course itself imports."""

from helpers import SVM, SoftmaxRegression, datasets, metrics, plots, splits

ROWS = {
    "penguins": 342,
    "digits": 1797,
    "glass": 214,
    "abalone": 4177,
    "newsgroups": 3958,
    "letters": 18_668,
    "thyroid": 2340,
}


def check_data() -> None:
    for name, rows in ROWS.items():
        table = getattr(datasets, name)()[0]
        assert len(table) == rows, f"The {name} data has {len(table)} rows, and should have {rows}."
        print(f"ok  {name}: {rows:,} rows")
    assert len(datasets.novel()) == 659_225, "The novel is not whole."
    print("ok  the novel")


def check_and_draw_models() -> None:
    X_mm, species = datasets.penguins()
    X = splits.standardise(X_mm)
    softmax = SoftmaxRegression().fit(X, species)
    is_gentoo = species == "Gentoo"
    for model, y in [(softmax, species), (SVM().fit(X, is_gentoo), is_gentoo)]:
        name = type(model).__name__
        assert metrics.accuracy(y, model.predict(X)) > 0.9, f"{name} gave a poor fit."
        print(f"ok  {name} gets more than 90% of the birds right")

    ax = plots.figure(size=(6, 4.2))
    plots.points(ax, X, species)
    plots.regions(ax, softmax)
    ax.set(xlabel="bill length (sd)", ylabel="flipper length (sd)", aspect=1)
    plots.legend()
    plots.show(
        "Three penguin species as blue circles, orange triangles and green squares, in three "
        "regions.",
        title="By lesson 3 you will have built this classifier yourself",
    )
