// Vectorisable sound processing: clipped mixing, stereo panning, an echo filter, level meters and a noise gate.
import java.util.Random;

public class LoopAudioMixer {
    private static final int PASSES = 60;
    private static final float[] ECHO = {0.5f, 0.25f, -0.125f, 0.0625f};

    private final short[] voice, music, mixed, stereo;
    private final float[] signal, filtered;

    LoopAudioMixer(int scale) {
        Random random = new Random(24);
        voice = new short[48_000 * scale];
        music = new short[voice.length];
        mixed = new short[voice.length];
        stereo = new short[2 * voice.length];
        signal = new float[voice.length];
        filtered = new float[voice.length];
        for (int i = 0; i < voice.length; i++) {
            voice[i] = (short) random.nextInt();
            music[i] = (short) (random.nextGaussian() * 9000);
        }
    }

    private void mix(int gain) {
        for (int i = 0; i < mixed.length; i++) {
            int sample = voice[i] + (music[i] * gain >> 6);
            if (sample > Short.MAX_VALUE) mixed[i] = Short.MAX_VALUE;
            else if (sample < Short.MIN_VALUE) mixed[i] = Short.MIN_VALUE;
            else mixed[i] = (short) sample;
        }
    }

    static void gate(short[] samples, int floor) {
        for (int i = 0; i < samples.length; i++) samples[i] = Math.abs(samples[i]) < floor ? 0 : samples[i];
    }

    private void echo() {
        for (int i = 0; i < signal.length; i++) signal[i] = mixed[i] / 32768f;
        for (int i = 3; i < signal.length; i++) {
            float sum = 0;
            for (int tap = 0; tap < 4; tap++) sum += ECHO[tap] * signal[i - tap];
            filtered[i] = sum;
        }
    }

    private void pan(float left) {
        for (int i = 0; i < filtered.length; i++) {
            stereo[2 * i] = (short) Math.round(filtered[i] * left * 32767);
            stereo[2 * i + 1] = (short) Math.round(filtered[i] * (1 - left) * 32767);
        }
    }

    static long energy(short[] samples) {
        long sum = 0;
        for (short sample : samples) sum += sample * sample;
        return sum;
    }

    static int zeroCrossings(short[] samples) {
        int count = 0, last = 0;
        for (int sample : samples) {
            if ((sample ^ last) < 0) count++;
            last = sample;
        }
        return count;
    }

    static int loudest(short[] samples) {
        int peak = 0, at = 0;
        for (int i = 0; i < samples.length; i++) {
            if (samples[i] > peak) {
                peak = samples[i];
                at = i;
            }
        }
        return at;
    }

    long run() {
        long result = 0;
        for (int pass = 0; pass < PASSES; pass++) {
            mix(pass);
            gate(mixed, 100 * pass);
            echo();
            pan((float) pass / PASSES);
            result = result * 31 + energy(stereo) + zeroCrossings(mixed) + loudest(stereo);
        }
        return result;
    }

    public static void main(String[] args) {
        int iterations = args.length > 0 ? Integer.parseInt(args[0]) : 15;
        int scale = args.length > 1 ? Integer.parseInt(args[1]) : 1;
        LoopAudioMixer kernel = new LoopAudioMixer(scale);
        long checksum = 0;
        for (int i = 0; i < iterations; i++) {
            long start = System.nanoTime();
            checksum = checksum * 31 + kernel.run();
            long elapsed = System.nanoTime() - start;
            System.err.print("iteration_ns ");
            System.err.println(elapsed);
        }
        System.out.println(checksum);
    }
}
