# composition
