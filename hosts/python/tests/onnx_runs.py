"""Running an exported model, for the tests of `to_onnx` and of skl2onnx."""

import onnx
import onnxruntime


def run(exported, **inputs):
    onnx.checker.check_model(exported, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(exported.SerializeToString(), options)
    return dict(
        zip([o.name for o in session.get_outputs()], session.run(None, inputs), strict=True)
    )
