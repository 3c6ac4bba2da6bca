O="ofinastbehmpuydgrwcjklqvxz pteowrnaydsbguimhlfcxkjvqz eraltopsmnidhuckfbwgyvjxzq eprtsohlacnudigmywfbvkqxjz estaincdrloumyphgbfvwkxjqz critanloespudgmyhvfbwxkqzj eritanopscdmulyghvbfwkxqjz eitnracospudlmygvfbhwxzjkq eitnoraclspumdgyvbhfxqwjkz tineoarcuspmlydbgvfhxqkwzj itncaeoplsugrymbdvfhxzqjkw iatnoesrcudmlfyvpghbxjqwkz".split()
while"END"!=(b:=input()):
 m=6
 for c in O[min(len(b),13)-2]:
  if m*("_"in b):print(c);b=input();m-=c not in b
