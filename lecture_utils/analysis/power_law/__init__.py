"""Power laws, fitted and tested as Clauset, Shalizi and Newman (2009) do."""
