"""One module per page. Each has its `ROUTES`, and a template of the same name."""
