"""Ways in: sign-in links, sessions and API tokens, and the limits on trying them."""
