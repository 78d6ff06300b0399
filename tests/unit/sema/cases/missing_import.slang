import nowhere; // E00001
float uses(Thing thing) { return thing.value + somethingOfItsOwn(); }
