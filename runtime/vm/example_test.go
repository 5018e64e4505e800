package vm_test

import (
	"fmt"
	"log"

	"cortado/runtime/options"
	"cortado/runtime/vm"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleFunc() {
	java := must(vm.New(options.New()))
	defer java.Close()

	parse := must(vm.Func[func(string, int32) (int64, error)](java, "java.lang.Long.parseLong(Ljava/lang/String;I)J"))
	fmt.Println(parse("-ff", 16))
	fmt.Println(parse("zz", 16))
	// Output:
	// -255 <nil>
	// 0 java.lang.NumberFormatException: For input string: "zz" under radix 16
}

func ExampleObject() {
	java := must(vm.New(options.New()))
	defer java.Close()

	newNumber := must(vm.Func[func([]byte) (*vm.Object, error)](java, "java.math.BigInteger.<init>([B)V"))
	power := must(vm.Func[func(*vm.Object, int32) (*vm.Object, error)](java, "java.math.BigInteger.pow(I)Ljava/math/BigInteger;"))
	text := must(vm.Func[func(*vm.Object) (string, error)](java, "java.lang.Object.toString()Ljava/lang/String;"))
	fmt.Println(must(text(must(power(must(newNumber([]byte{1, 0})), 10)))))
	// Output: 1208925819614629174706176
}
