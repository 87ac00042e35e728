package nuthatch;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/**
 * A tag, a 4-byte size and that many bytes.
 *
 * <p>To the submitter: J, a job's properties, each name and value ended by a NUL. From it: U, the job's id
 * and page; P, progress; W, why an attempt failed; C, a counter.
 *
 * <p>To a reduce task: B, a piece of the shuffle; D, the end. From a task: B; P, progress; S, its status;
 * C, a counter.
 *
 * <p>Both end with D for done or E and the cause.
 */
final class Frame {
  final int tag;
  final byte[] bytes;

  Frame(int tag, byte[] bytes) {
    this.tag = tag;
    this.bytes = bytes;
  }

  Frame(int tag, String text) {
    this(tag, text.getBytes(StandardCharsets.UTF_8));
  }

  /** Null at the end of the stream. */
  static Frame read(DataInputStream in) throws IOException {
    try {
      Frame frame = new Frame(in.readByte(), new byte[in.readInt()]);
      in.readFully(frame.bytes);
      return frame;
    } catch (EOFException ended) {
      return null;
    }
  }

  void write(DataOutputStream out) throws IOException {
    out.writeByte(tag);
    out.writeInt(bytes.length);
    out.write(bytes);
    out.flush();
  }

  String text() {
    return new String(bytes, StandardCharsets.UTF_8);
  }
}
