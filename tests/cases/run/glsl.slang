// GLSL's functions of matrices and packed words.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type
import glsl;

//TEST_INPUT: ubuffer(count=6, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

[numthreads(1, 1, 1)]
void computeMain()
{
    mat3x2 outer = outerProduct(vec2(2, 3), vec3(5, 7, 11));
    outputs[0] = int(outer[2][1]);
    outputs[1] = int(matrixCompMult(outer, outer)[1][0]);
    outputs[2] = int(pack32(u8vec4(1, 2, 0, 0)));
    outputs[3] = unpack16(-65531).y;
    outputs[4] = int(unpackHalf2x16(packHalf2x16(vec2(3, 9))).y);
    outputs[5] = int(packDouble2x32(uvec2(0, 0x40080000)));
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}33{{$}}
// CHECK-NEXT: {{^}}196{{$}}
// CHECK-NEXT: {{^}}513{{$}}
// CHECK-NEXT: {{^}}-1{{$}}
// CHECK-NEXT: {{^}}9{{$}}
// CHECK-NEXT: {{^}}3{{$}}
