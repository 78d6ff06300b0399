   [Differentiable]
// ^ punctuation.bracket
//  ^ attribute
   static float3 shade(Light light) { return fwd_diff(glow)(light.power, 2.0); }
// ^ keyword
//        ^ type.builtin
//               ^ function
//                     ^ type
//                           ^ variable.parameter
//                                           ^ keyword
//                                                                ^ property
//                                                                       ^ number
