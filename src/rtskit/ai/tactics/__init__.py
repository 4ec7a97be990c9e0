"""Where soldiers go and what they shoot."""
