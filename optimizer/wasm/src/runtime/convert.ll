; A conversion from $1 to $4. Above 128 bits the code generator writes it out.
define $4 @$0($1 %value) {
  %wide = $2 $1 %value to i129
  %result = $3 i129 %wide to $4
  ret $4 %result
}
