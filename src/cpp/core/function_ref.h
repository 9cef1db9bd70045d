#pragma once

namespace laneops {

template <class Signature>
class FunctionRef;

// A borrowed callable: unlike std::function it never allocates. It must not outlive what it was made from.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class Fn>
  FunctionRef(const Fn& fn)  // NOLINT(google-explicit-constructor)
      : object_(&fn),
        call_([](const void* object, Args... args) -> Result { return (*static_cast<const Fn*>(object))(args...); }) {}

  Result operator()(Args... args) const { return call_(object_, args...); }

 private:
  const void* object_;
  Result (*call_)(const void*, Args...);
};

}  // namespace laneops
