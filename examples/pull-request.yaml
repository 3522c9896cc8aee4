name: pr-42
endpoint: vra8
catalog: { item: Linux Server }
lease: { term: 2d, grace: 1d }
