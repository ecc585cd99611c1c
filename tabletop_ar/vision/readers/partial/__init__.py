"""Read tags that are tilted, curled, partly covered or shadowed, knowing which few are being looked for."""
