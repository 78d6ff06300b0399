// What a module may see of another, under options.
// options: -I lib -DPOWER=power
module modules;
import lights;

float uses(Light light)
{
    light.hidden;
    //~ error E30600 at 'hidden': 'hidden' is internal to its module, so it cannot be used from here
    return light.POWER * helper();
    //~ error E30600 at 'helper': 'helper' is internal to its module, so it cannot be used from here
}

// file: lib/lights.slang
module lights;

public struct Light
{
    public float power;
    float hidden;
}

float helper() { return 1; }
