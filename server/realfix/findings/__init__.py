"""Named ways of faking a fix: one module for each rule, on the analyses in `analysis`."""
