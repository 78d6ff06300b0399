module lights;
__exported import units;
__include lights_part;

public struct Light { public float power; float hidden; }
void helper() {}
