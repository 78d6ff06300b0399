// The built-in attributes. Those that do nothing on a target are accepted and ignored there.
// A parameter of type `void` takes a name, not a value.

/// Which declarations a user's attribute may stand on.
enum _AttributeTargets { Struct = 1, Var, Function, Param }

/// Whether recomputing a function with side effects deserves a warning.
enum SideEffectBehavior { Warn, Allow }

/// Gives the function a forward and a backward derivative.
attribute_syntax [Differentiable(order : int = 0)] : Builtin;

/// The same as `[Differentiable]`.
attribute_syntax [BackwardDifferentiable(order : int = 0)] : Builtin;

/// Gives the function a forward derivative only.
attribute_syntax [ForwardDifferentiable] : Builtin;

/// Names the function that is this one's forward derivative.
attribute_syntax [ForwardDerivative(function : void)] : Builtin;

/// Names the function that is this one's backward derivative.
attribute_syntax [BackwardDerivative(function : void)] : Builtin;

/// Names the function that is differentiated in place of this one.
attribute_syntax [PrimalSubstitute(function : void)] : Builtin;

/// Makes this the forward derivative of the named function.
attribute_syntax [ForwardDerivativeOf(function : void)] : Builtin;

/// Makes this the backward derivative of the named function.
attribute_syntax [BackwardDerivativeOf(function : void)] : Builtin;

/// Has this differentiated in place of the named function.
attribute_syntax [PrimalSubstituteOf(function : void)] : Builtin;

/// Lets differentiable code call the function, whose derivative is then zero.
attribute_syntax [TreatAsDifferentiable] : Builtin;

/// Gives the function a forward derivative of zero.
attribute_syntax [HasTrivialForwardDerivative] : Builtin;

/// Lets implementations of the requirement be differentiable or not.
attribute_syntax [MaybeDifferentiable] : Builtin;

/// Names the field of `Differential` that holds this field's derivative.
attribute_syntax [DerivativeMember(member : void)] : Builtin;

/// Leaves `this` out of the method's derivatives.
attribute_syntax [NoDiffThis] : Builtin;

/// Has the backward derivative run the function again instead of storing what it computed.
attribute_syntax [PreferRecompute(behavior : SideEffectBehavior = SideEffectBehavior.Warn)] : Builtin;

/// Has the backward derivative store what the function computed instead of running it again.
attribute_syntax [PreferCheckpoint] : Builtin;

/// Promises that the loop runs at most this often, which sizes its tape.
attribute_syntax [MaxIters(count : int)] : Builtin;

/// Unrolls the loop completely; its trip count must be known at compile time.
attribute_syntax [ForceUnroll(count : int = 0)] : Builtin;

/// Asks the target to unroll the loop.
attribute_syntax [unroll(count : int = 0)] : Builtin;

/// Asks the target not to unroll the loop.
attribute_syntax [loop] : Builtin;

/// Asks the target to optimise the loop less, and so compile faster.
attribute_syntax [fastopt] : Builtin;

/// Lets the loop's end depend on a writable resource.
attribute_syntax [allow_uav_condition] : Builtin;

/// Asks the target to run both sides and select.
attribute_syntax [flatten] : Builtin;

/// Asks the target for a real branch.
attribute_syntax [branch] : Builtin;

/// Asks the target for a real switch.
attribute_syntax [forcecase] : Builtin;

/// Asks the target to make each case a subroutine.
attribute_syntax [call] : Builtin;

/// Makes the function an entry point of the named stage.
attribute_syntax [shader(stage : String)] : Builtin;

/// Makes the function an entry point of the named stage.
attribute_syntax [Shader(stage : String)] : Builtin;

/// The number of threads in each group.
attribute_syntax [numthreads(x : int, y : int = 1, z : int = 1)] : Builtin;

/// The number of threads in each group.
attribute_syntax [NumThreads(x : int, y : int = 1, z : int = 1)] : Builtin;

/// The number of lanes in each wave that the entry point needs.
attribute_syntax [WaveSize(lanes : int)] : Builtin;

/// The greatest tessellation factor that the hull shader returns.
attribute_syntax [maxtessfactor(factor : float)] : Builtin;

/// The number of control points that the hull shader makes.
attribute_syntax [outputcontrolpoints(count : int)] : Builtin;

/// The kind of primitive that the shader makes.
attribute_syntax [outputtopology(topology : String)] : Builtin;

/// How the tessellator divides an edge.
attribute_syntax [partitioning(mode : String)] : Builtin;

/// Names the function that computes a patch's tessellation factors.
attribute_syntax [patchconstantfunc(name : String)] : Builtin;

/// The shape of the patch: `tri`, `quad` or `isoline`.
attribute_syntax [domain(patchType : String)] : Builtin;

/// The most vertices that the geometry shader makes.
attribute_syntax [maxvertexcount(count : int)] : Builtin;

/// How often the geometry shader runs for each primitive.
attribute_syntax [instance(count : int)] : Builtin;

/// Runs the depth and stencil tests before the pixel shader.
attribute_syntax [earlydepthstencil] : Builtin;

/// Lets the entry point index buffers with 64 bits.
attribute_syntax [Shader64BitIndexing] : Builtin;

/// Gives a compute shader derivatives over 2 by 2 threads.
attribute_syntax [DerivativeGroupQuad] : Builtin;

/// Gives a compute shader derivatives over four threads in a row.
attribute_syntax [DerivativeGroupLinear] : Builtin;

/// Has threads join again as early as they can.
attribute_syntax [MaximallyReconverges] : Builtin;

/// Keeps derivatives defined wherever a whole quad is active.
attribute_syntax [QuadDerivatives] : Builtin;

/// Starts every quad with all four threads.
attribute_syntax [RequireFullQuads] : Builtin;

/// Marks a struct as a ray payload whose fields say which stages use them.
attribute_syntax [raypayload] : Builtin;

/// Lets the method change its object.
attribute_syntax [mutating] : Builtin;

/// Says that the accessor leaves its object as it is.
attribute_syntax [nonmutating] : Builtin;

/// Passes `this` by reference, read-only.
attribute_syntax [constref] : Builtin;

/// Passes `this` by reference.
attribute_syntax [__ref] : Builtin;

/// Makes it an error to ignore the function's result.
attribute_syntax [NoDiscard] : Builtin;

/// Always inlines the function.
attribute_syntax [ForceInline] : Builtin;

/// Always inlines the function.
attribute_syntax [__unsafeForceInlineEarly] : Builtin;

/// Asks the target not to inline the function.
attribute_syntax [noinline] : Builtin;

/// Keeps the function a call although it takes references.
attribute_syntax [noRefInline] : Builtin;

/// Breaks ties between overloads: the higher rank wins.
attribute_syntax [OverloadRank(rank : int)] : Builtin;

/// Says which targets, stages or features the declaration needs.
attribute_syntax [require(capability : void)] : Builtin;

/// Silences a diagnostic for this declaration.
attribute_syntax [allow(diagnostic : String)] : Builtin;

/// Warns wherever the declaration is used.
attribute_syntax [deprecated(message : String)] : Builtin;

/// Makes using the declaration an error from a language version on.
attribute_syntax [RemovedSince(version : int, message : String)] : Builtin;

/// Puts the enum's cases in the scope around it.
attribute_syntax [UnscopedEnum] : Builtin;

/// Numbers the enum's cases 1, 2, 4 and so on.
attribute_syntax [Flags] : Builtin;

/// Forbids conforming to or deriving from this in other modules.
attribute_syntax [sealed] : Builtin;

/// Allows deriving from this in other modules.
attribute_syntax [open] : Builtin;

/// The bytes that a value of the interface holds for its contents.
attribute_syntax [anyValueSize(size : int)] : Builtin;

/// Asks for uses of the interface to be specialised, not dispatched.
attribute_syntax [Specialize] : Builtin;

/// Makes the interface a COM interface.
attribute_syntax [COM(guid : String)] : Builtin;

/// Makes the struct `NameAttribute` usable as the attribute `[Name]`.
attribute_syntax [__AttributeUsage(target : _AttributeTargets)] : Builtin;

/// The format of a writable texture's texels.
attribute_syntax [format(format : String)] : Builtin;

/// The format of a writable texture's texels.
attribute_syntax [vk_image_format(format : String)] : Builtin;

/// The parameter's binding and descriptor set on Vulkan.
attribute_syntax [vk_binding(binding : int, set : int = 0)] : Builtin;

/// The parameter's binding and descriptor set on Vulkan.
attribute_syntax [gl_binding(binding : int, set : int = 0)] : Builtin;

/// Passes the constant buffer as push constants.
attribute_syntax [vk_push_constant] : Builtin;

/// Passes the constant buffer as push constants.
attribute_syntax [push_constant] : Builtin;

/// Reads the constant buffer from the ray tracing shader's record.
attribute_syntax [vk_shader_record] : Builtin;

/// Reads the constant buffer from the ray tracing shader's record.
attribute_syntax [shader_record] : Builtin;

/// Lets the pipeline set the constant.
attribute_syntax [vk_specialization_constant] : Builtin;

/// Lets the pipeline set the constant.
attribute_syntax [SpecializationConstant] : Builtin;

/// Lets the pipeline set the constant, under this id.
attribute_syntax [vk_constant_id(id : int)] : Builtin;

/// The location of a varying input or output.
attribute_syntax [vk_location(location : int)] : Builtin;

/// The blend source that a fragment output feeds.
attribute_syntax [vk_index(index : int)] : Builtin;

/// The field's offset in bytes.
attribute_syntax [vk_offset(offset : int)] : Builtin;

/// The input attachment that a subpass input reads.
attribute_syntax [vk_input_attachment_index(index : int)] : Builtin;

/// Makes calls of the function one SPIR-V instruction.
attribute_syntax [vk_spirv_instruction(op : int, set : String = "")] : Builtin;

/// Says that the function needs SPIR-V 1.3.
attribute_syntax [spv_target_env_1_3] : Builtin;

/// Keeps an array of resources whole when bindings are laid out.
attribute_syntax [disable_array_flattening] : Builtin;

/// Makes the variable a ray payload.
attribute_syntax [__vulkanRayPayload(location : int = -1)] : Builtin;

/// Makes the variable a callable shader's payload.
attribute_syntax [__vulkanCallablePayload(location : int = -1)] : Builtin;

/// Makes the variable a hit object's attributes.
attribute_syntax [__vulkanHitObjectAttributes(location : int = -1)] : Builtin;

/// Makes the variable the attributes of a hit.
attribute_syntax [__vulkanHitAttributes] : Builtin;

/// Makes the function a CUDA `__global__` kernel.
attribute_syntax [CudaKernel] : Builtin;

/// Makes the function a CUDA `__global__` kernel.
attribute_syntax [CUDAKernel] : Builtin;

/// Makes the function a CUDA `__host__` function.
attribute_syntax [CudaHost] : Builtin;

/// Makes the function a CUDA `__host__` function.
attribute_syntax [CUDAHost] : Builtin;

/// Exports the function as a CUDA `__device__` function.
attribute_syntax [CudaDeviceExport] : Builtin;

/// Exports the function as a CUDA `__device__` function.
attribute_syntax [CUDADeviceExport] : Builtin;

/// Makes the CUDA kernel callable from PyTorch.
attribute_syntax [AutoPyBindCUDA] : Builtin;

/// Makes the host function callable from PyTorch.
attribute_syntax [TorchEntryPoint] : Builtin;

/// Exports the type to Python under a name.
attribute_syntax [PyExport(name : String)] : Builtin;

/// Finds the function in a shared library.
attribute_syntax [DllImport(path : String, name : String = "")] : Builtin;

/// Exports the function from a shared library.
attribute_syntax [DllExport] : Builtin;

/// Adds text to the generated code wherever the type is used.
attribute_syntax [RequirePrelude(target : void, prelude : String)] : Builtin;

/// Says that the result may differ between threads.
attribute_syntax [NonUniformReturn] : Builtin;

/// Lets the module be imported only with experimental features on.
attribute_syntax [ExperimentalModule] : Builtin;

/// Forbids copying values of the type.
attribute_syntax [__NonCopyableType] : Builtin;

/// Promises that the function changes nothing outside itself.
attribute_syntax [__NoSideEffect] : Builtin;

/// Promises that the function changes nothing outside itself.
attribute_syntax [__readNone] : Builtin;

/// Says that the target supplies the declaration.
attribute_syntax [__extern] : Builtin;

/// Says that the declaration needs NVAPI.
attribute_syntax [__requiresNVAPI] : Builtin;

/// Marks a declaration as part of the language's own library.
attribute_syntax [builtin] : Builtin;

/// Marks a declaration as part of the language's own library.
attribute_syntax [__AlwaysFoldIntoUseSiteAttribute] : Builtin;
