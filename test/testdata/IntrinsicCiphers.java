import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

// Digests and ciphers over many lengths, fed in uneven pieces.
// releases: all
public class IntrinsicCiphers {
    static final Random random = new Random(3);

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static byte[] inPieces(Cipher cipher, byte[] in) throws Exception {
        byte[] out = new byte[cipher.getOutputSize(in.length) + 16];
        int read = 0, written = 0;
        while (read < in.length) {
            int piece = Math.min(1 + random.nextInt(300), in.length - read);
            written += cipher.update(in, read, piece, out, written);
            read += piece;
        }
        return Arrays.copyOf(out, written + cipher.doFinal(out, written));
    }

    static void cipher(String transformation, int keySize, int blockSize) throws Exception {
        Cipher cipher = Cipher.getInstance(transformation);
        SecretKeySpec key = new SecretKeySpec(bytes(keySize), transformation.substring(0, 3));
        int sum = 0;
        for (int length = 0; length < 1000; length += 1 + length / 4) {
            byte[] plain = bytes(length), iv = bytes(blockSize);
            Arrays.fill(iv, length % blockSize, blockSize - 1, (byte) -1); // so that counters carry
            iv[0] = (byte) length;
            AlgorithmParameterSpec spec = transformation.contains("ECB") ? null
                : transformation.contains("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv);
            cipher.init(Cipher.ENCRYPT_MODE, key, spec);
            byte[] secret = inPieces(cipher, plain);
            cipher.init(Cipher.DECRYPT_MODE, key, spec);
            if (!Arrays.equals(inPieces(cipher, secret), plain)) System.out.println("no round trip at " + length);
            sum = sum * 31 + Arrays.hashCode(secret);
        }
        System.out.println(transformation + " " + keySize + " " + sum);
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("SHA-1", "SHA-224", "SHA-256", "SHA-512", "MD5")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (int length = 0; length < 300; length += 7) digest.update(bytes(length + 3), 3, length);
            System.out.println(name + " " + HexFormat.of().formatHex(digest.digest()));
        }
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            for (int length = 0; length < 20_000; length += 1 + length / 8) {
                byte[] data = bytes(length + 3);
                if (length % 2 == 0) Arrays.fill(data, (byte) -1);
                sum.update(data, 3, length);
                sum.update(length);
                sum.update(ByteBuffer.allocateDirect(length + 3).put(data).position(1));
            }
            System.out.println(sum.getClass().getSimpleName() + " " + sum.getValue());
        }
        for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder())) {
            int sum = 0;
            for (int length = 0; length < 200; length++) sum = sum * 31 + encoder.encodeToString(bytes(length)).hashCode();
            System.out.println("Base64 " + sum);
        }
        for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding")) {
            for (int keySize = 16; keySize <= 32; keySize += 8) cipher("AES/" + mode, keySize, 16);
        }
        cipher("DES/CBC/PKCS5Padding", 8, 8);
        cipher("DES/CTR/NoPadding", 8, 8);
    }
}
