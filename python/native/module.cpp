// `patois._native`: see _native.pyi. Whatever may compile, run or wait does so without the GIL.
#include "python/native/arrays.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace patois::python {
namespace {

using functions::Failure;
using functions::Leaf;
using functions::Model;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

struct Function {
  std::shared_ptr<Model> model;
  functions::Function* function = nullptr;

  const mapping::Signature& signature() const { return function->signature; }
};

using Grid = std::array<std::optional<devices::Groups>, 3>;

nb::list run(const Function& self, int mode, nb::handle inputs, nb::handle derivatives, nb::handle seeds,
             std::vector<bool> wanted, const std::optional<Grid>& grid, nb::handle allocate, uintptr_t stream,
             bool waits) {
  Importer importer;
  const mapping::Signature& signature = self.signature();
  wanted.resize(mode < 0 ? signature.inputs.size() : 0);
  functions::Request request{.inputs = importer.importAll(inputs, signature.inputs),
                             .derivatives = importer.importAll(derivatives, signature.inputs, "the derivative of "),
                             .seeds = importer.importAll(seeds, signature.outputs, "the gradient of "),
                             .wanted = std::move(wanted),
                             .stream = llvm::bit_cast<void*>(stream),
                             .waits = waits};
  if (mode != 0)
    request.mode = mode > 0 ? autodiff::Mode::Forward : autodiff::Mode::Backward;
  if (grid)
    std::tie(request.threads, request.groups, request.groupSize) = std::tuple_cat(*grid);

  functions::Call call(*self.model, *self.function, request);
  nb::list answers;
  for (auto& answer : call.answers) {
    if (!answer) {
      answers.append(nb::none());
      continue;
    }
    const nb::tuple made = nb::cast<nb::tuple>(
        allocate(static_cast<int>(answer->array.scalar), tupleOf(answer->array.shape), answer->isSum));
    answers.append(made[0]);
    answer->array.data = importer.addressOf(made[1]);
  }

  std::string printed;
  {
    const nb::gil_scoped_release released;
    printed = call.run();
  }
  if (!printed.empty())
    nb::print(nb::bytes(printed.data(), printed.size()).attr("decode")("utf-8", "replace"), nb::str(""));
  return answers;
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Failure& failure) {
    const bool isOurs = failure.kind >= Failure::Source;
    constexpr const char* names[] = {"TypeError", "ValueError", "CompileError", "Error"};
    const nb::object type = nb::module_::import_(isOurs ? "patois" : "builtins").attr(names[failure.kind]);
    PyErr_SetObject(type.ptr(), nb::bytes(failure.what()).attr("decode")("utf-8", "replace").ptr());
  }
}

void bindSignatures(nb::module_& module) {
  nb::class_<Leaf>(module, "Leaf")
      .def_ro("name", &Leaf::name)
      .def_ro("type", &Leaf::type)
      .def_ro("is_writable", &Leaf::isWritable)
      .def_prop_ro("scalar", [](const Leaf& leaf) { return static_cast<int>(leaf.scalar); })
      .def_prop_ro("is_tensor", [](const Leaf& leaf) { return leaf.kind == Leaf::Tensor; })
      .def_prop_ro("is_detached", [](const Leaf& leaf) { return leaf.derivative == Leaf::Detached; })
      .def_prop_ro("has_derivative", [](const Leaf& leaf) { return leaf.derivative == Leaf::Carried; });
  nb::class_<mapping::Part>(module, "Part")
      .def_ro("name", &mapping::Part::name)
      .def_ro("leaf", &mapping::Part::leaf)
      .def_ro("is_list", &mapping::Part::isList)
      .def_ro("parts", &mapping::Part::parts);
  nb::class_<mapping::Parameter, mapping::Part>(module, "Parameter").def_ro("is_global", &mapping::Parameter::isGlobal);

  nb::list dtypes;
  for (int scalar = 0; scalar <= static_cast<int>(Scalar::Double); ++scalar)
    dtypes.append(functions::dtypeName(static_cast<Scalar>(scalar)));
  module.attr("DTYPES") = dtypes;
}

void bindModels(nb::module_& module) {
  nb::class_<Function>(module, "Function")
      .def_prop_ro("name", [](const Function& self) { return self.function->name; })
      .def_prop_ro("is_kernel", [](const Function& self) { return self.function->isKernel; })
      .def_prop_ro("parameters", [](const Function& self) { return self.signature().parameters; })
      .def_prop_ro("results", [](const Function& self) { return self.signature().results; })
      .def_prop_ro("inputs", [](const Function& self) { return self.signature().inputs; })
      .def_prop_ro("outputs", [](const Function& self) { return self.signature().outputs; })
      .def("run", run, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
           nb::arg());

  using Shared = std::shared_ptr<Model>;
  const auto open = [](Model* self, std::string file, std::vector<std::string> options, int device, bool widens,
                       bool isChecked) {
    new (self) Model({std::move(file), std::move(options), device, widens, isChecked});
  };
  const auto find = [](const Shared& self, const std::string& name, size_t overload) {
    const nb::gil_scoped_release released;
    return Function{self, &self->find(name, overload)};
  };
  nb::class_<Model>(module, "Model")
      .def("__init__", open, WithoutGil())
      .def("names", &Model::names, WithoutGil())
      .def("overloads", &Model::overloadsOf, WithoutGil())
      .def("warnings", &Model::warnings, WithoutGil())
      .def("find", find)
      .def("zeros", [](const Shared& self, int scalar, const std::vector<size_t>& shape) {
        return zerosOn(self, static_cast<Scalar>(scalar), shape);
      });
}

} // namespace
} // namespace patois::python

NB_MODULE(_native, module) {
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(patois::python::translate);
  patois::python::bindSignatures(module);
  patois::python::bindModels(module);
}
