"""`semtree models`"""


def models() -> None:
    """List the shipped models."""
    from semtree import store

    for name, folder in store.shipped().items():
        default = " (the default)" if name == store.DEFAULT_MODEL else ""
        print(f"{name:14}{store.description(folder)}{default}")
