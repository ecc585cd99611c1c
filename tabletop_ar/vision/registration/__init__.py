"""Finding where a camera stands over the table, from anchors or clicked corners."""
