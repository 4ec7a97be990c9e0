"""What to aim for: each strategy turns what is known into a `Plan`."""
