#include "table.h"

#include "ops/families.h"

namespace laneops {
namespace {

using emscripten::val;

val DescribeParameter(const char* name, int traits) {
  val parameter = val::object();
  parameter.set("name", val(name));
  parameter.set("traits", traits);
  return parameter;
}

val DescribeAttribute(const AttrParam& param) {
  val choices = val::array();
  for (size_t i = 0; i < param.choices.size(); ++i) choices.set(i, val(param.choices[i]));
  val attribute = DescribeParameter(param.name, param.traits);
  attribute.set("type", static_cast<int>(param.type));
  attribute.set("choices", choices);
  return attribute;
}

}  // namespace

const OpDef& OperatorAt(int index) {
  const Family* const* family = kFamilies;
  for (; index >= std::ssize(**family); ++family) index -= std::ssize(**family);
  return *(**family)[index];
}

std::string OperatorNames() {
  std::string names;
  for (const Family* family : kFamilies) {
    for (const OpDef* op : *family) names.append(op->name).append(" ");
  }
  return names;
}

val DescribeOperator(int index) {
  const OpDef& op = OperatorAt(index);
  val tensors = val::array();
  for (size_t i = 0; i < op.tensors.size(); ++i) {
    tensors.set(i, DescribeParameter(op.tensors[i].name, op.tensors[i].traits));
  }
  val attrs = val::array();
  for (size_t i = 0; i < op.attrs.size(); ++i) attrs.set(i, DescribeAttribute(op.attrs[i]));
  val description = val::object();
  description.set("tensors", tensors);
  description.set("attrs", attrs);
  return description;
}

}  // namespace laneops
