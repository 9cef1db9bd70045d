// Fits Embind's glue to a module whose functions take and return only 32-bit integers and booleans.

// The conversions that nothing uses would be a third of the glue.
for (const type of ["bigint", "emval", "float", "memory_view", "std_string", "std_wstring"]) {
  const name = `_embind_register_${type}`;
  addToLibrary({ [name]: (_a, _b, _c, _d, _e) => {}, [`${name}__deps`]: [] });
}

// With memory above 2 GiB, Embind wraps every call to make a returned pointer unsigned. None returns one.
addToLibrary({
  $embind__requireFunction: (_signature, pointer) => wasmTable.get(pointer),
  $embind__requireFunction__deps: ["$wasmTable"],
});
