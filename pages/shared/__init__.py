"""The widgets and state that the chapters share."""
