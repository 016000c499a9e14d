"""What only the pages show: lists, timelines and the points of charts. Their figures come from `views`."""
