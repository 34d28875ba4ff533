"""A dataset's items as the columns of a table."""

from blanket_desktop.inputs.dataset import Dataset

from ..widgets.table import TableColumn

_MOST_MEASUREMENTS = 12


def item_columns(dataset: Dataset, with_measurements: bool = True) -> list[TableColumn]:
    """The ID, the text or name if there is one, and the first measurements."""
    columns = [TableColumn("ID", dataset.keys)]
    if any(dataset.texts):
        columns.append(TableColumn("Text" if dataset.kind == "texts" else "Name", dataset.texts))
    table, roles = dataset.table, dataset.roles
    if with_measurements and dataset.kind == "measurements" and table is not None and roles:
        columns += [
            TableColumn(name, table.numbers(name), ".10g")
            if table.is_numeric(name)
            else TableColumn(name, table.texts(name))
            for name in roles.measurements[:_MOST_MEASUREMENTS]
        ]
    return columns


def group_columns(dataset: Dataset) -> list[TableColumn]:
    """One column, or none if there are no groups."""
    names, groups = (*dataset.group_names, ""), dataset.groups
    return [TableColumn("Group", lambda item: names[groups[item]])] if dataset.group_names else []
