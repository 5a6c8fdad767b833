from typing import Any


def t5_describer(folder: Any, table: Any, fallback: Any) -> Any:
    from rowtell.row_models.describer import load_row_model

    return load_row_model(folder).describer(table, lambda _: fallback())
