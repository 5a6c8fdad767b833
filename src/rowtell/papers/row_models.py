from rowtell.row_models.describer import load_row_model  # noqa: F401
