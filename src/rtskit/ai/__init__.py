"""Parts to build bots from. They read roles from the rules, and name no unit type."""
