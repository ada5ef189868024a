"""The trusted side: hidden suites call student code through a proxy, and turn what comes back into verdicts."""
