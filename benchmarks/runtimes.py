"""How fast other runtimes could run the default model: its matrix products alone, with random weights.

uv run --with onnxruntime --with openvino --with ctranslate2 python benchmarks/runtimes.py

The rates are ceilings. They leave out attention, the output layer and sampling.
"""

import os
import tempfile
import time

import numpy as np

WIDTH, INNER, KEYS, LAYERS = 2048, 11008, 512, 36
BUILT = 3  # layers; more than any cache holds
BLOCK = 32  # weights that share a scale
THREADS = 2
SHAPES = [(WIDTH + 2 * KEYS, WIDTH), (WIDTH, WIDTH), (2 * INNER, WIDTH), (WIDTH, INNER)] * BUILT
RANDOM = np.random.default_rng(0)


def inputs(tokens):
    return {f"x{size}": RANDOM.random((tokens, size), np.float32) for size in (WIDTH, INNER)}


def onnxruntime_4_bits():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    nodes, weights = [], []
    for i, (rows, columns) in enumerate(SHAPES):
        packed = RANDOM.integers(0, 256, (rows, columns // BLOCK, BLOCK // 2), np.uint8)
        scales = RANDOM.random(rows * columns // BLOCK, np.float32)
        weights += [numpy_helper.from_array(packed, f"w{i}"), numpy_helper.from_array(scales, f"s{i}")]
        form = {"K": columns, "N": rows, "bits": 4, "block_size": BLOCK, "accuracy_level": 4, "domain": "com.microsoft"}
        nodes.append(helper.make_node("MatMulNBits", [f"x{columns}", f"w{i}", f"s{i}"], [f"y{i}"], **form))
    given = [helper.make_tensor_value_info(f"x{size}", TensorProto.FLOAT, [None, size]) for size in (WIDTH, INNER)]
    results = [helper.make_tensor_value_info(node.output[0], TensorProto.FLOAT, None) for node in nodes]
    sets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(helper.make_graph(nodes, "g", given, results, weights), opset_imports=sets, ir_version=10)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    return lambda tokens: session.run(None, inputs(tokens))


def openvino_4_bits():
    import openvino
    import openvino.opset13 as op

    given = {size: op.parameter([-1, size], np.float32, name=f"x{size}") for size in (WIDTH, INNER)}
    results = []
    for rows, columns in SHAPES:
        packed = openvino.Tensor(openvino.Type.u4, [rows, columns // BLOCK, BLOCK])
        packed.data[:] = RANDOM.integers(0, 256, packed.data.shape, np.uint8)
        scales = RANDOM.random((rows, columns // BLOCK, 1), np.float32)
        weights = op.multiply(op.convert(op.constant(packed), np.float32), op.constant(scales))
        results.append(op.matmul(given[columns], op.reshape(weights, [rows, columns], False), False, True))
    model = openvino.Model(results, list(given.values()))
    compiled = openvino.Core().compile_model(model, "CPU", {"INFERENCE_NUM_THREADS": THREADS})
    return lambda tokens: compiled(inputs(tokens))


def ctranslate2_8_bits():
    """It offers no bare product, so this one is a short decoder, attention included."""
    import ctranslate2
    from ctranslate2.specs import TransformerDecoderModelSpec

    def weights(*shape):
        return RANDOM.random(shape, np.float32) / 100

    spec = TransformerDecoderModelSpec.from_config(
        BUILT, 16, ffn_glu=True, rms_norm=True, rotary_dim=0, rotary_interleave=False, num_heads_kv=4
    )
    words = ["<s>", "</s>", "<unk>", "a"]
    spec.decoder.embeddings.weight, spec.decoder.projection.weight = (weights(len(words), WIDTH) for _ in range(2))
    spec.decoder.layer_norm.gamma = weights(WIDTH)
    for layer in spec.decoder.layer:
        attention, ffn = layer.self_attention, layer.ffn
        attention.layer_norm.gamma, ffn.layer_norm.gamma = weights(WIDTH), weights(WIDTH)
        attention.linear[0].weight, attention.linear[1].weight = weights(*SHAPES[0]), weights(*SHAPES[1])
        ffn.linear_0.weight, ffn.linear_0_noact.weight = weights(INNER, WIDTH), weights(INNER, WIDTH)
        ffn.linear_1.weight = weights(WIDTH, INNER)
    spec.register_vocabulary(words)
    spec.validate()
    spec.optimize("int8")
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        generator = ctranslate2.Generator(folder, compute_type="int8", intra_threads=THREADS)
    return lambda tokens: generator.forward_batch([["a"] * tokens])


def rate(run, tokens):
    times = []
    for _ in range(6):
        started = time.perf_counter()
        run(tokens)
        times.append(time.perf_counter() - started)
    return tokens / (min(times) * LAYERS / BUILT)


if __name__ == "__main__":
    for runtime in (onnxruntime_4_bits, openvino_4_bits, ctranslate2_8_bits):
        run = runtime()
        print(runtime.__name__, *(f"{n} at once: {rate(run, n):.0f} tokens/s" for n in (1, 2, 8, 64)), sep="; ")
