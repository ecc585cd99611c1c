"""The referee's side of the players' phones: inviting, admitting and approving."""
