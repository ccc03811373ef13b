"""Sites, their members and roles, and how a request proves who it is."""
