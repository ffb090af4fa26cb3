// Two faults of WebKit, Safari's engine, that Python would meet in a lesson's first cell.

// WebKit may run a finaliser while Python waits for a file, when Python must not be called.
// This must come before Pyodide is imported.
export function postponeFinalisers() {
  globalThis.FinalizationRegistry = class extends FinalizationRegistry {
    constructor(finalise) {
      super((held) => setTimeout(finalise, 0, held));
    }
  };
}

// The import of matplotlib.ft2font asks that module for `__path__`. It refuses with a C++
// exception, which in WebKit is not caught, and kills Python. So Python refuses in its place.
const REFUSE_IN_PYTHON = `
from importlib.machinery import ExtensionFileLoader

plain_create = ExtensionFileLoader.create_module

def create_module(loader, spec):
    module = plain_create(loader, spec)
    if spec.name != "matplotlib.ft2font" or "__getattr__" not in vars(module):
        return module
    deprecated_constant = module.__getattr__

    def look_up(name):
        if not name.isupper():
            raise AttributeError(f"module {spec.name!r} has no attribute {name!r}")
        return deprecated_constant(name)

    module.__getattr__ = look_up
    return module

ExtensionFileLoader.create_module = create_module
`;

export function spareMatplotlib(python) {
  python.runPython(REFUSE_IN_PYTHON, { globals: python.toPy({}) });
}
