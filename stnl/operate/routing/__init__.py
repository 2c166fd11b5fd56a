"""`stnl route`: who handles a request."""
