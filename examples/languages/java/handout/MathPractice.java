/** A quiz of random additions. Usage: java MathPractice COUNT LOW HIGH */
public class MathPractice {
    public static void main(String[] args) {
        // Read COUNT, LOW and HIGH from args, and ask the questions.
    }
}
