package client;

import java.util.function.Supplier;
import shop.*;

public class Client {
    static class OnShelf extends Shelf { String inherited() { return super.label(); } }
    static class InCrate extends Crate {}
    static class Weighed implements Scale {}
    static class InCellar extends Cellar {}
    static class InSafe extends Safe {}
    static class Outsider implements Guild {}
    static class Orphan extends Gone {}
    static class Trader implements Buyer, Seller {}
    static class OwnTill extends Till { @Override public String turnsFinal() { return ""; } }

    public static Object abstractClass() { return new Shelf(); }
    public static Object abstractMethod() { return ((Shelf) new OnShelf()).label(); }
    public static Object abstractSuperCall() { return new OnShelf().inherited(); }
    public static Object abstractInterfaceMethod() { return ((Buyer) new Trader()).pay(); }
    public static Object classGone() { return new Gone(); }
    public static Object classArrayGone() { return new Gone[1][1]; }
    public static Object classHidden() { return Cellar.class; }
    public static Object classNowInterface() { return Crate.make(); }
    public static Object constructorGone() { return new Till(1); }
    public static Object defaultsConflict() { return new Trader().greet(); }
    public static Object fieldGone() { return new Till().inherited; }
    public static Object fieldNowFinal() { return new Till().fixed = 2; }
    public static Object fieldNowInstance() { return Till.total; }
    public static Object fieldNowPrivate() { return new Till().secret; }
    public static Object fieldNowStatic() { return new Till().count; }
    public static Object handleGone() { Supplier<String> use = new Till()::turnsAbstract; return use.get(); }
    public static Object initializerFails() { return Alarm.level; }
    public static Object interfaceDropped() { Buyer buyer = new Visitor(); return buyer.greet(); }
    public static Object interfaceDroppedInHotCode() {
        int greeted = 0;
        Patron one = new Patron() { public String greet() { return "one"; } }, other = new Patron() { public String greet() { return "other"; } };
        for (int i = 0; i < 9000; i++) {
            try {
                Patron patron = i % 2 == 0 ? one : other;
                if (i % 3 == 0) patron = new Regular();
                greeted += patron.greet().isEmpty() ? 0 : 1;
            } catch (IncompatibleClassChangeError e) {
                // Regular has the method, from an interface that it still implements.
            }
        }
        return greeted;
    }
    public static Object interfaceNowClass() { return Scale.make(); }
    public static Object methodGone() { return new Till().open(1, null); }
    public static Object methodNowInstance() { return Till.turnsVirtual(); }
    public static Object methodNowPrivate() { return new Till().hidden(); }
    public static Object methodNowProtected() { return new Till().guarded(); }
    public static Object methodNowStatic() { return new Till().turnsStatic(); }
    public static Object overridesFinal() { return new OwnTill(); }
    public static Object superFinal() { return new InSafe(); }
    public static Object superGone() { return new Orphan(); }
    public static Object superHidden() { return new InCellar(); }
    public static Object superNowClass() { return new Weighed(); }
    public static Object superNowInterface() { return new InCrate(); }
    public static Object superSealed() { return new Outsider(); }
}
