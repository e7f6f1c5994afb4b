"""The room, the screens around it and its dialogs. Each is imported on first use."""
