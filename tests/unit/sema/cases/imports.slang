module imports;
import modules.lights;

float uses(Light light)
{
    light.hidden; // E30600
    helper(); // E30600
    return light.power * units.scale * light.dimmed();
}

struct Local {}
public Local leaks() { return {}; } // E30604
