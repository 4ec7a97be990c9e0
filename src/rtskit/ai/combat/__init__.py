"""Who would win a fight."""
