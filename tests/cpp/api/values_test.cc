// Scalars, arrays and lists. What operators read from them is tested with the operators.
#include "support.h"

namespace laneops::api_test {

TEST(Scalar, TakesEveryNumberAndNothingElse) {
  alignas(16) char value[16] = {};
  for (const aclDataType dtype : {ACL_BOOL, ACL_UINT64, ACL_BF16, ACL_COMPLEX128, ACL_HIFLOAT8, ACL_FLOAT8_E8M0,
                                  ACL_FLOAT6_E3M2, ACL_FLOAT6_E2M3, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2}) {
    const aclScalar* scalar = aclCreateScalar(value, dtype);
    EXPECT_NE(scalar, nullptr) << dtype;
    EXPECT_EQ(aclDestroyScalar(scalar), 0);
  }
  for (const aclDataType dtype : {ACL_DT_UNDEFINED, ACL_STRING, ACL_INT4, ACL_UINT1, ACL_COMPLEX32, aclDataType{99}}) {
    EXPECT_EQ(aclCreateScalar(value, dtype), nullptr) << dtype;
    EXPECT_THAT(TakeMessages(), StartsWith("aclCreateScalar: dataType is"));
  }
  EXPECT_EQ(aclCreateScalar(nullptr, ACL_FLOAT), nullptr);
  EXPECT_THAT(TakeMessages(), HasSubstr("value is null"));
  EXPECT_EQ(aclDestroyScalar(nullptr), 0);
}

// A leak checker sees whether a list destroys its members.
template <class Sequence, class T>
void ExpectSequenceOfTwo(Sequence* (*create)(const T*, uint64_t), aclnnStatus (*get_size)(const Sequence*, uint64_t*),
                         aclnnStatus (*destroy)(const Sequence*), const std::type_identity_t<T> (&values)[2]) {
  for (const T* source : {values, static_cast<const T*>(nullptr)}) {
    const Sequence* sequence = create(source, 2);
    uint64_t size = 9;
    EXPECT_EQ(get_size(sequence, &size), 0);
    EXPECT_EQ(size, source ? 2U : 0U);
    EXPECT_EQ(get_size(sequence, nullptr), 161001);
    EXPECT_EQ(get_size(nullptr, &size), 161001);
    EXPECT_EQ(destroy(sequence), 0);
  }
  EXPECT_EQ(destroy(nullptr), 0);
  EXPECT_EQ(create(values, UINT64_MAX), nullptr);
  EXPECT_THAT(TakeMessages(), HasSubstr("out of memory"));
}

TEST(Sequences, KnowTheirSizeAndOwnTheirMembers) {
  float one = 1;
  ExpectSequenceOfTwo(aclCreateFloatArray, aclGetFloatArraySize, aclDestroyFloatArray, {0.5F, 2.0F});
  ExpectSequenceOfTwo(aclCreateBoolArray, aclGetBoolArraySize, aclDestroyBoolArray, {true, false});
  ExpectSequenceOfTwo(aclCreateScalarList, aclGetScalarListSize, aclDestroyScalarList,
                      {aclCreateScalar(&one, ACL_FLOAT), nullptr});
  ExpectSequenceOfTwo(aclCreateTensorList, aclGetTensorListSize, aclDestroyTensorList,
                      {Dense({1}, &one).release(), Dense({}, &one).release()});
}

}  // namespace laneops::api_test
