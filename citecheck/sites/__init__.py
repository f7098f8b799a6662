"""How links resolve and which anchors exist, for each renderer."""
