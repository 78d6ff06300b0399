// What textures that are read through a sampler can do.
