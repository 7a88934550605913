"""What each simulation claims, checked on several seeds."""
